CREATE TABLE registrar (id INTEGER PRIMARY KEY, code TEXT, name TEXT, since TEXT, balance INTEGER);
CREATE TABLE contact (handle TEXT PRIMARY KEY, organisation TEXT, city TEXT, country TEXT, mail TEXT);
CREATE TABLE domain (name TEXT PRIMARY KEY, status TEXT, created TEXT, expires TEXT, registrar INTEGER, owner TEXT);
CREATE TABLE host (name TEXT PRIMARY KEY, address TEXT, operator TEXT, checked TEXT);
CREATE TABLE delegation (domain TEXT, host TEXT);
CREATE TABLE network (prefix TEXT PRIMARY KEY, name TEXT, size INTEGER, holder TEXT);

INSERT INTO registrar VALUES (1, 'RA', 'North Names', '2004', 900), (2, 'RB', 'Harbour Domains', '2015', -40), (3, 'RC', 'Alpine Registry', '2009', 0);
INSERT INTO contact VALUES
  ('C1', 'Tea Works', 'Leeds', 'GB', 'tea@a.example'), ('C2', 'Kettle Club', 'Bonn', 'DE', 'kettle@b.example'),
  ('C3', 'Mug Works', 'Aachen', 'DE', 'mug@c.example'), ('C4', 'Saucer Society', 'Lyon', 'FR', '');
INSERT INTO domain VALUES
  ('tea.example', 'active', '2010-03-01', '2027-03-01', 1, 'C1'), ('teapot.example', 'locked', '2019-06-10', '2026-06-10', 2, 'C1'),
  ('kettle.example', 'active', '2015-01-20', '2028-01-20', 1, 'C2'), ('mug.example', 'expired', '2008-09-09', '2024-09-09', 3, 'C3'),
  ('saucer.example', 'active', '2021-11-30', '2026-11-30', 2, 'C4');
INSERT INTO host VALUES
  ('ns1.tea.example', '192.0.2.9', 'C1', '2026-01-05'), ('ns2.tea.example', '192.0.2.2', 'C1', '2025-04-01'), ('dns.mug.example', '198.51.100.7', 'C3', '2025-10-15');
INSERT INTO delegation VALUES
  ('tea.example', 'ns1.tea.example'), ('tea.example', 'ns2.tea.example'), ('teapot.example', 'ns1.tea.example'), ('mug.example', 'dns.mug.example');
INSERT INTO network VALUES
  ('192.0.2.0/25', 'TEA-NET', 128, 'C1'), ('198.51.100.0/24', 'MUG-NET', 256, 'C3'), ('203.0.113.0/26', 'KETTLE-NET', 64, 'C2');
