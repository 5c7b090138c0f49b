# A thin front to CMake. On Debian it first installs any missing packages.
JOBS ?= $(shell nproc)
# One more test than cores, as some mostly wait.
CTEST = ctest --output-on-failure --no-tests=error --parallel $$(($(JOBS) + 1))
SANITIZED = -DNETCARLO_TESTS=ON -DNETCARLO_WERROR=ON -DCMAKE_C_COMPILER=clang \
            -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS=-O1
THREADED = launches|stopping|growth|external|fit|selectors
PREFIX ?= /usr/local
SECONDS ?= 300

.PHONY: all demo install deb tests test test-system lint sanitize races fuzz format clean

all:
	@scripts/install-packages build
	cmake -S . -B build
	cmake --build build --parallel $(JOBS) --target netcarlo library

demo: all
	build/netcarlo run configs/demo.yaml --output build/demo.h5 --overwrite

install: all
	cmake --install build --prefix "$(PREFIX)"

deb: all
	@scripts/install-packages deb
	cd build && cpack

tests:
	@scripts/install-packages build test
	cmake -S . -B build -DNETCARLO_TESTS=ON -DNETCARLO_WERROR=ON
	cmake --build build --parallel $(JOBS)

test: tests
	cd build && $(CTEST) --label-exclude system

# Debian has no SimDesign. Where conda-forge is out of reach, its one test is skipped.
build-simdesign:
	-micromamba create --quiet --yes --prefix "$(CURDIR)/$@" --channel conda-forge r-simdesign

test-system: tests build-simdesign
	@scripts/install-packages system
	cd build && $(CTEST) --label-regex system

sanitize:
	@scripts/install-packages build test system lint
	cmake -S . -B build-sanitized $(SANITIZED) -DNETCARLO_SANITIZE=address,undefined
	cmake --build build-sanitized --parallel $(JOBS)
	cd build-sanitized && $(CTEST) $(if $(LABEL),--label-regex $(LABEL))

races:
	@scripts/install-packages build test lint
	cmake -S . -B build-races $(SANITIZED) -DNETCARLO_SANITIZE=thread
	cmake --build build-races --parallel $(JOBS) --target netcarlo
	cd build-races && $(CTEST) -R 'end_to_end/($(THREADED))$$'

fuzz:
	@scripts/install-packages build test lint
	cmake -S . -B build-fuzz $(SANITIZED) -DNETCARLO_SANITIZE=address,undefined,fuzzer-no-link
	cmake --build build-fuzz --parallel $(JOBS) --target fuzzers
	scripts/fuzz build-fuzz $(SECONDS) $(READERS)

lint:
	@scripts/install-packages build test lint
	cmake -S . -B build -DNETCARLO_TESTS=ON -DNETCARLO_WERROR=ON
	cmake --build build --parallel $(JOBS) --target netcarlo library
	scripts/lint build

format:
	find common worker coordinator cli bindings tests docs -name '*.[ch]' -exec clang-format -i {} +

clean:
	rm -rf build build-sanitized build-races build-fuzz build-python build-conda build-simdesign
