# Each of these must be read as Helm reads it.
modes: [0755, 0400, 0o644, -017, 089, 00, "0755", '0400']
volume:
  defaultMode: 0440 # A comment follows.
  onNextLine: # So it does here.
    0600
  anchored: &mode 0750
  again: *mode
  tagged: !!str 0755
  items:
    - 0644
    - - 0711
    - {mode: 0500, other: 010}
numbers: [1_000, 0x1F, -0X1f, 0b11, +5, 1e3, 1.10, 1., .5, -.5, 1_0.5, 123456789012, 1.5E-3]
text: [1.2.3, 10.0.0.0/8, 100m, 512Mi, 12e4567, 1e999, 1p5, +inf, ._5, ./path, -c, --port=80, 0x, "1:30"]
time: 12:30:45
dates:
  - 2024-01-02
  - 2024-1-2
  - 2024-01-02T03:04:05.60+01:00
  - 2024-01-02 03:04:05
switches: [yes, No, on, OFF, y, n, True, "yes", tRue]
nulls: {a: ~, b: null, c: Null, d: "null", e: }
keys:
  8080: first
  010: octal
  2024-01-02: date
  on: switch
  1.10: dotted
  8080: last
twice: {a: 1}
twice: {b: 2}
sentence: from 0755, 0644 - 0400 and so on
quoted: "mode: 0755, [010], \"007\" <<: [*a, *b]"
tab:	"a	b"
unicode: "Zoë 日本 \U0001F600"
digits: |-
  0123
word: >-
  yes
script: |
  chmod 0755 /bin/* && echo &done
  mode: 0755
  80: 2024-01-02
  ---
  <<: [*small, *large]
  <<:
    - *small
    - *large
folded: >
  - 010,
  020
small: &small {cpu: 1, memory: 1Gi}
large: &large
  cpu: 4
  disk: 010
derived: &derived
  <<: *small
  cpu: 2
overwritten:
  cpu: 3
  <<: *derived
listed:
  <<: [*small, *large] # The first wins.
  memory: 2Gi
block:
  <<:
  - *large # So it does here, not *small.
  - *derived
  extra: true
