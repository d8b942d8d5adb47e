"""Options, each declared once. Nothing here imports NumPy, so the command's help is instant."""
