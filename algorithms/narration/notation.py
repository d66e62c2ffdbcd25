"""Symbols and numbers inside formulas."""


def subscripted(symbol: str, number: int) -> str:
    return symbol + str(number).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))


def bracketed(number: str) -> str:
    """As a term of a sum or a product."""
    return f"({number})" if number.startswith("−") else number
