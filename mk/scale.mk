.PHONY: scale

# Measures the commands on large inputs. It takes a few minutes, and 300 MB of temporary files.
scale: build
	go run ./bench/scale
