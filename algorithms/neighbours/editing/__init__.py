"""Editing: delete the points that their neighbours would misclassify."""
