"""What a runtime itself costs, when the model and the tool take no time."""
