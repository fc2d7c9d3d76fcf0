"""The way to Mulan and Weka. Nothing outside this package touches the JVM."""
