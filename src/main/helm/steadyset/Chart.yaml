apiVersion: v2
name: steadyset
description: Changes running StatefulSets, immutable fields included, and grows and moves their volumes.
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">= 1.29.0-0"
