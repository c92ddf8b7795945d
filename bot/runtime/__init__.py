"""What keeps the conversation running: the worker, its lanes, the postman, the clock and the models."""
