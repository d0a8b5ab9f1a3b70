#pragma once

#include <qpdf/QPDF.hh>
#include <qpdf/QPDFPageObjectHelper.hh>

#include "engine/documents/pdf/protocol/geometry.h"

// qpdf's objects, read as leniently as a viewer reads them.
namespace dragoman::pdf {

using Object = QPDFObjectHandle;

/// Follows keys through dictionaries and streams. Null if one is missing.
Object entryOf(Object object, std::initializer_list<std::string> keys);
/// None unless it is an array.
std::vector<Object> itemsOf(Object array);
double numberOf(Object object, double fallback = 0);
std::string nameOf(Object object);
/// Decoded. Empty unless it is a stream.
std::string dataOf(Object stream);
/// A dictionary that can be changed, with no effect on what shares the original.
Object copyOf(Object dictionary);

/// With the least y as its top.
Box boxOf(const Object& rectangle);
Object rectangleOf(const Box& box);
Matrix matrixOf(const std::vector<Object>& numbers);

/// A number or a matrix as it is written in a page's content.
std::string operandOf(double number);
std::string operandsOf(const Matrix& matrix);

/// A page as a viewer shows it.
struct View {
    Matrix fromContent;
    double width = 0;
    double height = 0;
    Box visible;
    int turns = 0;

    explicit View(const Object& page);
};

/// Its content streams as one.
std::string contentOf(const Object& page);

}  // namespace dragoman::pdf
