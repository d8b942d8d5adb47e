"""Model files: JSON that runs no code and holds no training rows. See docs/models.md."""

from c45.persistence.models import Model, load, load_predictor, save

__all__ = ["Model", "load", "load_predictor", "save"]
