/** Views of Kubernetes objects as JSON trees, and the values that all other packages share. */
@NullMarked
package io.steadyset.model;

import org.jspecify.annotations.NullMarked;
