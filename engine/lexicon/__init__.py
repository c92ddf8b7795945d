"""Trade knowledge, model-written: work packages, step sequences, a glossary and site chat."""
