#!/bin/sh
exec "$1" 10
