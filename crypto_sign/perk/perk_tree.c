#include "perk_tree.h"

/* The place, within its level, of the node above a leaf. */
static size_t ancestor(size_t leaf, size_t level) {
    return leaf >> (PERK_TREE_DEPTH - level);
}

static size_t node_number(size_t level, size_t place) {
    return ((size_t)1 << level) - 1 + place;
}

static struct perk_children *children_above(struct perk_tree *tree, size_t leaf, size_t level) {
    return tree->whole ? &tree->whole[node_number(level, ancestor(leaf, level))]
                       : &tree->above[level];
}

const uint8_t *perk_tree_leaf(struct perk_tree *tree, size_t leaf, struct perk_hasher *hasher) {
    size_t level = PERK_TREE_DEPTH; /* the first whose node has changed */
    while (level > 0 && !tree->whole_is_known &&
           ancestor(leaf, level - 1) != ancestor(tree->leaf, level - 1)) {
        level--;
    }
    for (;; level++) {
        const uint8_t *seed =
            level == 0 ? tree->root
                       : children_above(tree, leaf, level - 1)->seeds[ancestor(leaf, level) % 2];
        if (level == PERK_TREE_DEPTH) {
            tree->leaf = leaf;
            return seed;
        }
        struct perk_children *children = children_above(tree, leaf, level);
        size_t place = ancestor(leaf, level);
        if (tree->copath != NULL && place == ancestor(tree->hidden, level)) {
            size_t sibling = (ancestor(tree->hidden, level + 1) ^ 1) % 2;
            copy_unaligned(children->seeds[sibling], tree->copath + level * PERK_SEED_BYTES,
                           PERK_SEED_BYTES);
        } else {
            perk_hash_node((uint8_t *)children, hasher, node_number(level, place), seed);
        }
    }
}

void perk_tree_copath(uint8_t copath[PERK_TREE_DEPTH * PERK_SEED_BYTES], struct perk_tree *tree) {
    for (size_t level = 0; level < PERK_TREE_DEPTH; level++) {
        size_t sibling = (ancestor(tree->leaf, level + 1) ^ 1) % 2;
        copy_unaligned(copath + level * PERK_SEED_BYTES,
                       children_above(tree, tree->leaf, level)->seeds[sibling], PERK_SEED_BYTES);
    }
}
