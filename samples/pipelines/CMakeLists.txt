cmake_minimum_required(VERSION 3.22)
project(level LANGUAGES NONE)

find_package(grassbake REQUIRED COMPONENTS tools)
grassbake_add(meadow INPUTS meadow.json)
grassbake_add(lawn INPUTS meadow.glb VISIBILITY growth.png OUTPUT grass/lawn.grass OPTIONS --channel r --density 5)
