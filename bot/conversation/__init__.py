"""The one conversation that every channel shares, with a module for each job."""
