"""The bundled demo project and its tour."""
