x1 = a+++0x1F; /* why? */ "a b"
