- id: kg-verify
  name: kg-verify
  description: Check bibliographies against your kg-verify graph, offline.
  entry: kg-verify check
  language: python
  files: \.(bib|ris|nbib)$
  require_serial: true
