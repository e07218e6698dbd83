login:
  page: /login
  fields: {user: ann, password: secret}
skip:
  - POST /wipe
