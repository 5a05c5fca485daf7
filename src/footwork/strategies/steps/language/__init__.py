"""What `steps` knows of English and Chinese. It holds no model, no tool and no run."""
