SELECT name FROM items WHERE sold = 0 AND id = %d
