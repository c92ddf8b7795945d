"""The only code that knows a platform. Each has a folder, and the files beside them are shared."""
