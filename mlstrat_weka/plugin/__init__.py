"""Puts the Java components into Weka and MEKA. Nothing here starts a JVM in this process."""
