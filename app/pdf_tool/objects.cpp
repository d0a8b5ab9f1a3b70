#include "app/pdf_tool/objects.h"

#include <fmt/core.h>

namespace dragoman::pdf {
namespace {

// No place on a page is beyond it, and a float can hold its square.
constexpr double maxNumber = 1e9;

double bounded(double number) {
    return std::isfinite(number) ? std::clamp(number, -maxNumber, maxNumber) : 0;
}

}  // namespace

Object entryOf(Object object, std::initializer_list<std::string> keys) {
    for (const std::string& key : keys) {
        if (object.isStream()) object = object.getDict();
        if (!object.isDictionary()) return Object::newNull();
        object = object.getKey(key);
    }
    return object;
}

std::vector<Object> itemsOf(Object array) {
    return array.isArray() ? array.getArrayAsVector() : std::vector<Object>();
}

double numberOf(Object object, double fallback) {
    return object.isNumber() ? bounded(object.getNumericValue()) : fallback;
}

std::string nameOf(Object object) {
    return object.isName() ? object.getName() : "";
}

std::string dataOf(Object stream) try {
    if (!stream.isStream()) return {};
    const std::shared_ptr<Buffer> data = stream.getStreamData(qpdf_dl_specialized);
    return {data->getBuffer(), data->getBuffer() + data->getSize()};
} catch (const std::runtime_error&) {
    return {};
}

Object copyOf(Object dictionary) {
    return dictionary.isDictionary() ? Object::newDictionary(dictionary.getDictAsMap())
                                     : Object::newDictionary();
}

Box boxOf(const Object& rectangle) {
    const std::vector<Object> numbers = itemsOf(rectangle);
    if (numbers.size() < 4) return {};
    return Matrix()(
        Box{numberOf(numbers[0]), numberOf(numbers[1]), numberOf(numbers[2]), numberOf(numbers[3])});
}

Object rectangleOf(const Box& box) {
    return Object::newArray(Object::Rectangle(box.left, box.top, box.right, box.bottom));
}

Matrix matrixOf(const std::vector<Object>& numbers) {
    if (numbers.size() != 6) return {};
    return {numberOf(numbers[0]), numberOf(numbers[1]), numberOf(numbers[2]),
            numberOf(numbers[3]), numberOf(numbers[4]), numberOf(numbers[5])};
}

std::string operandOf(double number) {
    return fmt::format("{:.5f}", bounded(number));
}

std::string operandsOf(const Matrix& matrix) {
    std::string text;
    for (const double each : {matrix.a, matrix.b, matrix.c, matrix.d, matrix.e, matrix.f})
        text += operandOf(each) + " ";
    return text;
}

View::View(const Object& page) {
    QPDFPageObjectHelper helper(page);
    Box media = boxOf(helper.getMediaBox());
    // As Poppler has it.
    if (media.area() == 0) media = {0, 0, 612, 792};
    turns = (static_cast<int>(numberOf(helper.getAttribute("/Rotate", false))) / 90 % 4 + 4) % 4;
    fromContent = Matrix{1, 0, 0, -1, -media.left, media.bottom}.then(
        Matrix::turning(turns, media.width(), media.height()));
    const Box whole = fromContent(media);
    width = whole.width();
    height = whole.height();
    visible = fromContent(boxOf(helper.getCropBox())).within(whole);
    if (visible.area() == 0) visible = whole;
}

std::string contentOf(const Object& page) {
    const Object contents = entryOf(page, {"/Contents"});
    std::string content = dataOf(contents);
    for (const Object& part : itemsOf(contents)) content += dataOf(part) + "\n";
    return content;
}

}  // namespace dragoman::pdf
