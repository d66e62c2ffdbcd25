"""A worksheet: Practice on A4 paper, with the worked answers on pages of their own."""
