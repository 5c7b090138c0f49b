# A thin front to CMake. On Debian it first installs any missing packages.
JOBS ?= $(shell nproc)
CTEST = ctest --output-on-failure --no-tests=error

.PHONY: all demo test lint format clean

all:
	@scripts/install-packages build
	cmake -S . -B build
	cmake --build build --parallel $(JOBS) --target netcarlo

demo: all
	build/netcarlo run configs/demo.yaml --output build/demo.h5 --overwrite

test: lint
	cmake --build build --parallel $(JOBS)
	cd build && $(CTEST) --parallel $(JOBS)
	cmake -S . -B build-sanitized -DNETCARLO_TESTS=ON -DNETCARLO_SANITIZE=address,undefined \
	      -DCMAKE_C_COMPILER=clang -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS=-O1 -DNETCARLO_WERROR=ON
	cmake --build build-sanitized --parallel $(JOBS)
	cd build-sanitized && $(CTEST) --parallel $(JOBS)

lint:
	@scripts/install-packages build test
	cmake -S . -B build -DNETCARLO_TESTS=ON -DNETCARLO_WERROR=ON
	scripts/lint build

format:
	find common worker coordinator tests -name '*.[ch]' -exec clang-format -i {} +

clean:
	rm -rf build build-sanitized
