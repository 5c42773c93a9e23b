apiVersion: v2
name: shop
description: An ordinary application, for the checks with real kubectl and Helm.
version: 1.0.0
