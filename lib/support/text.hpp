#pragma once

#include <partialmodel/text.hpp>
