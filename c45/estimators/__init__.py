"""scikit-learn's faces of the learners. scikit-learn is imported only when one is used."""
