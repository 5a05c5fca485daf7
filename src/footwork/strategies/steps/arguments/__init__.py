"""Fill in a call's arguments: from the evidence where it leaves no choice, else by the model, and then checked."""
