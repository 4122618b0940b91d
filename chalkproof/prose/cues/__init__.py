"""What the words around a formula say about it. In the text that is searched, `§` stands for a formula."""
