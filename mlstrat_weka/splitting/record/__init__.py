"""An earlier split, in memory or on disk, and how it finds its rows again.

``record`` says what is remembered, and ``files`` writes and reads it. ``matching`` finds each row's
earlier part, for a split that is applied to data and for an ``extension``.
"""
