all: meadow.grass

%.grass: %.json
	grassbake bake $< -o $@ --depfile $@.d

-include $(wildcard *.grass.d)
