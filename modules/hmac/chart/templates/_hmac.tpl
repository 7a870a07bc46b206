{{/* The byte with the given value, cut from a string of all 256. printf "%c" would write UTF-8. */}}
{{- define "hmac.byte" -}}
  {{- $all := b64dec "AAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8gISIjJCUmJygpKissLS4vMDEyMzQ1Njc4OTo7PD0+P0BBQkNERUZHSElKS0xNTk9QUVJTVFVWV1hZWltcXV5fYGFiY2RlZmdoaWprbG1ub3BxcnN0dXZ3eHl6e3x9fn+AgYKDhIWGh4iJiouMjY6PkJGSk5SVlpeYmZqbnJ2en6ChoqOkpaanqKmqq6ytrq+wsbKztLW2t7i5uru8vb6/wMHCw8TFxsfIycrLzM3Oz9DR0tPU1dbX2Nna29zd3t/g4eLj5OXm5+jp6uvs7e7v8PHy8/T19vf4+fr7/P3+/w==" -}}
  {{- substr (int .) (int (add1 .)) $all -}}
{{- end -}}

{{/* The SHA-256 of a string, as 32 raw bytes. */}}
{{- define "hmac.sha256" -}}
  {{- range regexFindAll ".." (sha256sum .) -1 -}}
    {{- include "hmac.byte" (int (print "0x" .)) -}}
  {{- end -}}
{{- end -}}

{{/* .key, filled with zeros to one 64-byte block, with each byte XORed with .pad. */}}
{{- define "hmac.block" -}}
  {{- range $position := until 64 -}}
    {{- $byte := 0 -}}
    {{- if lt $position (len $.key) -}}
      {{- $byte = index $.key $position -}}
    {{- end -}}
    {{- /* Templates have no XOR: add the two bits at each place, modulo 2. */ -}}
    {{- $xor := 0 -}}
    {{- range $place := list 1 2 4 8 16 32 64 128 -}}
      {{- $xor = add $xor (mul $place (mod (add (div $byte $place) (div $.pad $place)) 2)) -}}
    {{- end -}}
    {{- include "hmac.byte" $xor -}}
  {{- end -}}
{{- end -}}

{{/* HMAC as RFC 2104 defines it, of each of .messages with .key. It prints them in base64url, joined by commas. */}}
{{- define "hmac.signatures" -}}
  {{- $key := .key -}}
  {{- if gt (len $key) 64 -}}
    {{- $key = include "hmac.sha256" $key -}}
  {{- end -}}
  {{- $innerBlock := include "hmac.block" (dict "key" $key "pad" 0x36) -}}
  {{- $outerBlock := include "hmac.block" (dict "key" $key "pad" 0x5c) -}}
  {{- $signatures := list -}}
  {{- range .messages -}}
    {{- $inner := include "hmac.sha256" (print $innerBlock .) -}}
    {{- $mac := include "hmac.sha256" (print $outerBlock $inner) -}}
    {{- $signatures = append $signatures (b64enc $mac | replace "+" "-" | replace "/" "_" | trimSuffix "=") -}}
  {{- end -}}
  {{- join "," $signatures -}}
{{- end -}}
