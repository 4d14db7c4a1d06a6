"""Is there a win?"""
