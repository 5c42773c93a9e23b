# Models of outside systems. They use only the ports, so `serve` can run them too.
stalemate_library(fakes USES stalemate::core)
