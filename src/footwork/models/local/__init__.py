"""llama.cpp inside this process, and the files that it needs."""
