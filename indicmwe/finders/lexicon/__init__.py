"""Listed expressions, matched across inflection, spelling and gaps."""
