FAMILY := ml-dsa
