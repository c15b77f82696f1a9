"""The models of Üstün and Can, which find suffixes through word vectors."""
