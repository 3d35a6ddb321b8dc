"""The data that all layers share: types, attributes, the op tree and problems."""
