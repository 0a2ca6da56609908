apiVersion: v2
name: db
version: 1.0.0
description: A plain StatefulSet, for the end-to-end tests
