uniform highp sampler2D grassbakeTable : filter_nearest, repeat_disable;
uniform highp sampler2DArray grassbakePages : filter_nearest, repeat_disable;
