"""What `spacy train` needs beside the components: data, noise and the optimizer."""
