"""`houseedge lab`: a local page for trying, writing and watching strategies."""
