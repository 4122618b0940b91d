"""From a document to its steps: keyword sentences, what is in force at each, and citations."""
