"""Go's text/template. gotpl parses and has sprig's functions; what it does otherwise than Go is restated here."""
