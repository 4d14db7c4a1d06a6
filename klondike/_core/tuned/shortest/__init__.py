"""How short can a win be?"""
