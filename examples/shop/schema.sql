CREATE TABLE IF NOT EXISTS products (
  slug        TEXT PRIMARY KEY,
  name        TEXT NOT NULL,
  description TEXT NOT NULL,
  cents       INTEGER NOT NULL,
  stock       INTEGER NOT NULL
);

CREATE TABLE IF NOT EXISTS orders (
  id       INTEGER PRIMARY KEY,
  product  TEXT NOT NULL REFERENCES products,
  quantity INTEGER NOT NULL
);

INSERT OR IGNORE INTO products VALUES
  ('kettle', 'Copper kettle', 'Holds 1.5 litres and whistles when it boils.', 4900, 3),
  ('mug',    'Stoneware mug', 'Glazed in moss green. Safe in the dishwasher.', 1250, 40),
  ('teapot', 'Glass teapot',  'Comes with a steel strainer.', 2800, 0);
