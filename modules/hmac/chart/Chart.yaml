apiVersion: v2
name: hmac
description: Computes HMAC-SHA256 signatures. It is only ever rendered, never installed.
version: 1.0.0
